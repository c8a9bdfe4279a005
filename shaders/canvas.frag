in vec4 tint;
in vec2 coordinates;
flat in int kind;
in float height;
uniform sampler2D image;
// The heights that are shown.
uniform vec2 slab;
out vec4 fragment;

void main() {
    if (height < slab.x || height > slab.y) discard;
    fragment = tint;
    float reach = length(coordinates), pixel = fwidth(coordinates.x);
    if (kind == 3) {
        if (reach > 1.0) discard;
        fragment.a *= clamp((1.0 - reach) / pixel + 0.25, 0.0, 1.0);
    } else if (kind == 4) {
        fragment *= textureLod(image, coordinates, 0.0);
    }
}
