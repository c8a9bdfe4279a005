use super::*;
use proptest::prelude::*;

/// A writer makes a model out of boxes, which are given in metres.
struct Writer {
    lines: Vec<String>,
    metres: f64,
}

impl Writer {
    fn add(&mut self, entity: String) -> String {
        self.lines.push(format!("#{}= IFC{entity};", self.lines.len() + 1));
        format!("#{}", self.lines.len())
    }

    fn axes(&mut self, point: [f64; 3]) -> String {
        let [x, y, z] = point.map(|it| it / self.metres);
        let point = self.add(format!("CARTESIANPOINT(({x:?},{y:?},{z:?}))"));
        self.add(format!("AXIS2PLACEMENT3D({point},$,$)"))
    }

    /// Adds a product of boxes. Each has its south-west corner, its foot, and its three sizes.
    fn product(&mut self, kind: &str, name: &str, boxes: &[[f64; 6]]) -> String {
        let up = self.add("DIRECTION((0.,0.,1.))".into());
        let mut solids = Vec::new();
        for &[x, y, z, wide, deep, high] in boxes {
            let axes = self.axes([x + wide / 2.0, y + deep / 2.0, z]);
            let profile =
                self.add(format!("RECTANGLEPROFILEDEF(.AREA.,$,$,{},{})", wide / self.metres, deep / self.metres));
            solids.push(self.add(format!("EXTRUDEDAREASOLID({profile},{axes},{up},{})", high / self.metres)));
        }
        let body = self.add(format!("SHAPEREPRESENTATION($,'Body','SweptSolid',({}))", solids.join(",")));
        let shape = self.add(format!("PRODUCTDEFINITIONSHAPE($,$,({body}))"));
        self.add(format!("{kind}('id',$,'{name}',$,$,$,{shape},$)"))
    }

    fn open(&mut self, host: &str, place: [f64; 6], filling: Option<&str>) {
        let opening = self.product("OPENINGELEMENT", "", &[place]);
        self.add(format!("RELVOIDSELEMENT('id',$,$,$,{host},{opening})"));
        if let Some(kind) = filling {
            let filling = self.product(kind, "T\\X2\\00FC\\X0\\r; it''s", &[place]);
            self.add(format!("RELFILLSELEMENT('id',$,$,$,{opening},{filling})"));
        }
    }
}

/// Returns a house of 10 m by 8 m, with two storeys, a dog-leg stair, a front door, a window and a ramp.
fn house(prefix: &str, metres: f64) -> String {
    let mut model = Writer { lines: Vec::new(), metres };
    let unit = model.add(format!("SIUNIT(*,.LENGTHUNIT.,{prefix},.METRE.)"));
    let units = model.add(format!("UNITASSIGNMENT(({unit}))"));
    model.add(format!("PROJECT('id',$,'house',$,$,$,$,$,{units}) /* a comment; */"));
    for (name, z) in [("Upper", 3.0), ("Lower", 0.0)] {
        let axes = model.axes([0.0, 0.0, z]);
        let placement = model.add(format!("LOCALPLACEMENT($,{axes})"));
        model.add(format!("BUILDINGSTOREY('id',$,'{name}',$,$,{placement},$,$,.ELEMENT.,$)"));
        let slab = model.product("SLAB", "slab", &[[0.0, 0.0, z - 0.2, 10.0, 8.0, 0.2]]);
        let south = model.product("WALL", "south", &[[0.0, 0.0, z, 10.0, 0.2, 3.0]]);
        model.product(
            "WALL",
            "others",
            &[[0.0, 7.8, z, 10.0, 0.2, 3.0], [0.0, 0.0, z, 0.2, 8.0, 3.0], [9.8, 0.0, z, 0.2, 8.0, 3.0]],
        );
        model.product("SPACE", name, &[[0.2, 0.2, z, 9.6, 7.6, 2.8]]);
        model.open(&south, [6.0, -0.1, z + 0.9, 1.0, 0.4, 1.2], Some("WINDOW"));
        match name {
            "Upper" => model.open(&slab, [4.0, 4.0, 2.7, 3.2, 2.2, 0.4], None),
            _ => model.open(&south, [2.0, -0.1, 0.0, 1.0, 0.4, 2.1], Some("DOOR")),
        }
    }
    let mut steps = vec![[6.0, 4.0, 1.4, 1.2, 2.2, 0.1]];
    for step in (0..8).map(f64::from) {
        steps.push([4.0 + 0.25 * step, 4.0, 0.0, 0.25, 1.0, (step + 1.0) / 6.0]);
        steps.push([5.75 - 0.25 * step, 5.2, 1.5 + step / 6.0, 0.25, 1.0, 1.0 / 6.0]);
    }
    model.product("STAIR", "stair", &steps);
    model.product("RAMP", "porch", &[[2.0, -3.0, -0.3, 1.0, 2.0, 0.3]]);
    format!("ISO-10303-21;\nHEADER;ENDSEC;\nDATA;\n{}\nENDSEC;\nEND-ISO-10303-21;\n", model.lines.join("\r\n"))
}

#[test]
fn a_house_is_the_same_in_metres_and_in_millimetres() {
    for (prefix, metres) in [("$", 1.0), (".MILLI.", 0.001)] {
        let mut notes = Vec::new();
        let (house, _) = Building::read(&house(prefix, metres), None, &mut notes).unwrap();
        let levels: Vec<_> =
            house.levels.iter().map(|it| format!("{} {:.1} {:.1}", it.name, it.height, it.floor_area)).collect();
        assert_eq!(levels, ["Lower 0.0 73.0", "Upper 3.0 73.0", "landing at 1.50 m 1.5 0.0"]);
        let flights: Vec<_> = house
            .flights
            .iter()
            .map(|it| format!("{:?} {:.1} {:.1} {:.1}", it.levels, it.run.start, it.run.end, it.width))
            .collect();
        assert_eq!(flights, ["[0, 2] [4.0, 4.5] [6.0, 4.5] 1.0", "[2, 1] [6.0, 5.7] [4.0, 5.7] 1.0"]);
        let door = &house.levels[0].doors[0];
        assert_eq!(
            format!("{} {:.2} {:.2}", door.name, door.line.length(), door.line.at(0.5)),
            "Lower Tür; it's 0.90 [2.50, 0.10]"
        );
        assert_eq!((door.is_outside_left, house.exit_count()), (Some(door.line.vector().x < 0.0), 1));
        let is_wall = |x: f64| {
            house.levels[0].walls.iter().any(|it| throng_core::geom::polygon::contains(&it.corners, DVec2::new(x, 0.1)))
        };
        assert_eq!([2.02, 2.5, 6.5].map(is_wall), [true, false, true]);
        assert!(house.levels.iter().flat_map(|level| &level.rooms).all(|room| !room.is_sealed));
        let is_floor = |x: f64| throng_core::geom::polygon::contains(&house.levels[1].floors[0], DVec2::new(x, 5.0));
        assert_eq!([2.0, 5.0, 9.0].map(is_floor), [true, false, true]);
        assert_eq!(notes, ["IFCRAMP \"porch\" at (2.5, -2.0, -0.3) is left out: this kind of element is not read"]);
    }
}

#[test]
fn a_file_that_is_cut_short_or_of_another_format_is_refused() {
    let text = house("$", 1.0);
    for (text, cause) in [
        (&text[..text.len() / 2], "cut short"),
        ("PK\u{3}\u{4}", "ifczip"),
        (&text.replace("LENGTHUNIT", "X"), "--unit"),
    ] {
        assert!(Building::read(text, None, &mut Vec::new()).unwrap_err().contains(cause), "{cause}");
    }
}

proptest! {
    #![proptest_config(throng_core::testing::seeded(200))]

    #[test]
    fn no_damage_causes_a_panic(changes in prop::collection::vec((any::<prop::sample::Index>(), r"|0|-1|1e14|\$|#9|#30|\(|'"), 1..4)) {
        let mut words: Vec<String> = house("$", 1.0).split(',').map(String::from).collect();
        changes.into_iter().for_each(|(at, text)| *at.get_mut(&mut words) = text);
        if let Ok((house, _)) = Building::read(&words.join(","), None, &mut Vec::new()) {
            prop_assert!(house.levels.iter().flat_map(|level| &level.floors).flatten().all(|corner| corner.is_finite()));
        }
    }
}

#[test]
fn a_storey_with_no_stair_has_a_sealed_room() {
    let (house, _) = Building::read(&house("$", 1.0).replace("IFCSTAIR", "IFCBEAM"), None, &mut Vec::new()).unwrap();
    assert_eq!(house.levels.iter().map(|level| level.rooms[0].is_sealed).collect::<Vec<_>>(), [false, true]);
}
