/* One extension of each kind, in C.
 *
 *     cc -shared -fPIC -Iinclude examples/extensions.c -o extensions.so -lm
 *     throng describe detour --plugin ./extensions.so */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <throng_plugin.h>

/* <SpatialQuery type="view_cone">: senses only those in front. */
static int in_view(const throng_setup *setup, const throng_view *own, const throng_view *other) {
    double x = other->agent.position.x - own->agent.position.x, y = other->agent.position.y - own->agent.position.y;
    return x * own->agent.facing.x + y * own->agent.facing.y >= hypot(x, y) * cos(setup->values[0] * acos(-1) / 360);
}

/* <Elevation type="slope_file">: a plane, whose two gradients are read from a file when the scene loads. */
static int read_slope(throng_setup *setup, char *message, uint32_t message_size) {
    FILE *file = fopen(setup->texts[0], "r");
    throng_vec *slope = malloc(sizeof *slope);
    int is_read = file && slope && fscanf(file, "%lf %lf", &slope->x, &slope->y) == 2;
    if (file) fclose(file);
    if (is_read) {
        setup->data = slope;
    } else {
        free(slope);
        snprintf(message, message_size, "%s does not hold two numbers", setup->texts[0]);
    }
    return !is_read;
}

static void free_slope(const throng_setup *setup) { free(setup->data); }

static double slope_height(const throng_setup *setup, double x, double y) {
    const throng_vec *slope = setup->data;
    return slope->x * x + slope->y * y;
}

static double side(throng_vec from, throng_vec to, throng_vec point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static int is_blocked(throng_vec from, throng_vec to, const throng_segment *walls, uint32_t count) {
    for (const throng_segment *wall = walls; wall < walls + count; wall++)
        if (side(from, to, wall->start) * side(from, to, wall->end) <= 0 &&
            side(wall->start, wall->end, from) * side(wall->start, wall->end, to) < 0)
            return 1;
    return 0;
}

/* <VelComponent type="detour">: goes straight, or by the best single point beyond the end of a wall. */
static int32_t detour(const throng_setup *setup, const throng_view *view, const throng_segment *walls, uint32_t count,
                      throng_vec *waypoints, uint32_t capacity) {
    throng_vec from = view->agent.position, to = view->agent.target;
    double shortest = INFINITY;
    if (!is_blocked(from, to, walls, count)) return 0;
    for (const throng_segment *wall = walls; wall < walls + count && capacity > 0; wall++) {
        double x = wall->end.x - wall->start.x, y = wall->end.y - wall->start.y, beyond = setup->values[0] / hypot(x, y);
        throng_vec by = {wall->end.x + x * beyond, wall->end.y + y * beyond};
        double length = hypot(by.x - from.x, by.y - from.y) + hypot(to.x - by.x, to.y - by.y);
        if (length < shortest && !is_blocked(from, by, walls, count) && !is_blocked(by, to, walls, count)) {
            shortest = length;
            waypoints[0] = by;
        }
    }
    return isfinite(shortest) ? 1 : -1;
}

/* <GoalSelector type="eastwards">: a point so far to the east, and up to a metre further by chance. */
static void eastwards(const throng_setup *setup, const throng_view *view, throng_vec *goal) {
    *goal = (throng_vec){view->agent.position.x + setup->values[0] + view->random(view, 0), view->agent.position.y};
}

/* <Condition type="east_of">. */
static int east_of(const throng_setup *setup, const throng_view *view) { return view->agent.position.x > setup->values[0]; }

/* <Action type="tire">: scales the preferred speed. */
static void tire(const throng_setup *setup, const throng_view *view, const throng_actor *actor) {
    actor->set_property(actor, "pref_speed", setup->values[0] * view->property(view, "pref_speed"));
}

#define NUMBER(name, unit, help, value) .attribute_count = 1, .attributes = (const throng_attribute[]){{name, unit, help, value}}

static const throng_extension extensions[] = {
    {"view_cone", "Senses only those in front", NUMBER("angle", "°", "The width of the view", 180), .senses = in_view},
    {"slope_file", "A plane", .text_count = 1, .texts = (const throng_text[]){{"file_name", "Its two gradients", 1}},
     .create = read_slope, .destroy = free_slope, .height = slope_height},
    {"detour", "Goes round the end of one wall", NUMBER("margin", "m", "How far beyond the end it passes", 0.6), .plan = detour},
    {"eastwards", "A point to the east", NUMBER("distance", "m", "How far away it is at least", 10), .select_goal = eastwards},
    {"east_of", "The agent is east of a line", NUMBER("x", "m", "Where the line is", 0), .holds = east_of},
    {"tire", "Scales the preferred speed", NUMBER("share", "", "The share that is left", 0.5), .act = tire},
};

const throng_library *throng_plugin(void) {
    static const throng_library library = {THRONG_ABI_VERSION, 0, NULL, sizeof extensions / sizeof *extensions, extensions};
    return &library;
}
