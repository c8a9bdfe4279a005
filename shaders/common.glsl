#version 330 core
// Goes before every shader. Positions are offsets from the origin of the list being drawn.

uniform mat4 clip_from_local;
// Of the view, in screen points.
uniform vec2 view_size;
uniform float pixels_per_point;
// w is 0 for a direction: an orthographic eye, or a directional light.
uniform vec4 eye;
uniform int light_count;
uniform vec4 light_places[8];
uniform vec3 light_colors[8];

vec3 lit(vec3 color, vec3 position, vec3 normal) {
    vec3 light = vec3(0.0);
    for (int i = 0; i < light_count; i++) {
        vec3 towards = normalize(light_places[i].xyz - position * light_places[i].w);
        light += light_colors[i] * max(dot(normal, towards), 0.0);
    }
    return color * (0.42 + 0.66 * min(light, 1.0));
}
