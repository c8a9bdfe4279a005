in vec4 tint;
in vec2 coordinates;
flat in int kind;
uniform sampler2D image;
out vec4 fragment;

void main() {
    fragment = tint;
    float reach = length(coordinates), pixel = fwidth(coordinates.x);
    if (kind == 3) {
        if (reach > 1.0) discard;
        fragment.a *= clamp((1.0 - reach) / pixel + 0.25, 0.0, 1.0);
    } else if (kind == 4) {
        fragment *= textureLod(image, coordinates, 0.0);
    }
}
