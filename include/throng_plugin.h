/* The C interface of throng's plug-ins: pedestrian models and velocity components.
 *
 * A library exports throng_plugin(), and is loaded with `--plugin LIB`. Units are metres and seconds. The functions are
 * called from several threads at once, and must answer from their arguments alone. Everything that the library points to
 * must last as long as the process. */
#ifndef THRONG_PLUGIN_H
#define THRONG_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define THRONG_ABI_VERSION 1

#ifdef _WIN32
#define THRONG_EXPORT __declspec(dllexport)
#else
#define THRONG_EXPORT __attribute__((visibility("default")))
#endif

typedef struct { double x, y; } throng_vec;

typedef struct {
    throng_vec position, velocity, facing;
    throng_vec preferred; /* The preferred velocity; zero for a velocity component. */
    throng_vec target;    /* The nearest place in its goal where its body fits. */
    double radius, preferred_speed, time, step;
    uint32_t id;
} throng_agent;

/* Offsets and points are measured from the agent. Both lists start with the nearest. */
typedef struct { throng_vec offset, velocity; double radius; } throng_neighbour;
typedef struct { throng_vec start, end, nearest; } throng_wall;

/* A number that files may give. Texts are UTF-8, and `unit` and `help` may be NULL. */
typedef struct { const char *name, *unit, *help; double default_value; } throng_attribute;

enum {
    THRONG_VELOCITY_MODEL = 1,     /* Gives the next velocity. */
    THRONG_ACCELERATION_MODEL = 2, /* Gives an acceleration. */
    THRONG_COMPONENT = 3           /* Gives the preferred velocity, and gets no neighbours or walls. */
};

typedef struct {
    uint32_t kind;
    uint32_t attribute_count;
    const char *name, *help;
    const throng_attribute *attributes;
    double largest_step; /* Of a model; 0 for any. A longer step is divided. */
    /* `values` holds the attributes, in their order. */
    void (*answer)(const double *values, const throng_agent *agent, const throng_neighbour *neighbours,
                   uint32_t neighbour_count, const throng_wall *walls, uint32_t wall_count, throng_vec *result);
} throng_element;

typedef struct {
    uint32_t abi_version; /* THRONG_ABI_VERSION */
    uint32_t element_count;
    const throng_element *elements;
} throng_library;

THRONG_EXPORT const throng_library *throng_plugin(void);

#ifdef __cplusplus
}
#endif
#endif
