// A bird or a fish of unit length, turned and sized for each instance.

layout(location = 0) in vec3 place;
// Its length, its beat and its thickness.
layout(location = 1) in vec3 size;
layout(location = 2) in vec4 orientation;
layout(location = 3) in vec4 color;
layout(location = 4) in vec3 corner;
layout(location = 5) in vec3 normal;
// Where a full beat carries this corner.
layout(location = 6) in vec3 swing;

uniform vec3 camera_right;

out vec4 tint;

// In screen points. Nobody shrinks out of sight.
const float SHORTEST = 6.0;

vec3 turned(vec3 vector) {
    return vector + 2.0 * cross(orientation.xyz, cross(orientation.xyz, vector) + orientation.w * vector);
}

void main() {
    float per_metre = (clip_from_local * vec4(camera_right, 0.0)).x / (clip_from_local * vec4(place, 1.0)).w * view_size.x / 2.0;
    vec3 offset = turned(corner + swing * size.y) * max(size.x, SHORTEST / per_metre);
    vec3 position = place + offset * vec3(1.0, 1.0, size.z);
    vec3 outward = turned(normal);
    outward = faceforward(outward, position * eye.w - eye.xyz, outward);
    tint = vec4(size.z > 0.0 ? mix(color.rgb, lit(color.rgb, position, outward), 0.7) : color.rgb, color.a);
    gl_Position = clip_from_local * vec4(position, 1.0);
}
