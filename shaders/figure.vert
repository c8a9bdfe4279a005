// A near agent: a lit figure of unit size, stretched and turned for each instance.

layout(location = 0) in vec3 place;
layout(location = 1) in vec3 size;
layout(location = 2) in vec3 pose;
layout(location = 3) in vec4 color;
layout(location = 4) in vec3 corner;
layout(location = 5) in vec3 normal;
// Below 1 it darkens the colour, and above 1 it whitens it.
layout(location = 6) in float shade;
// The share of the stride by which this corner of a limb is carried forward.
layout(location = 7) in float swing;

out vec4 tint;

void main() {
    mat3 turn = mat3(pose.xy, 0.0, -pose.y, pose.x, 0.0, 0.0, 0.0, 1.0);
    float reach = swing * pose.z;
    // A swung limb keeps its length, so its end rises.
    vec3 position = place + turn * (corner * size + vec3(reach, 0.0, reach * reach * 0.6) * size.z);
    vec3 paint = shade > 1.0 ? mix(color.rgb, vec3(1.0), shade - 1.0) : color.rgb * shade;
    tint = vec4(lit(paint, position, turn * normal), color.a);
    gl_Position = clip_from_local * vec4(position, 1.0);
}
