/* Menge's C API, on throng. It is generated from crates/c, and docs/c.md explains it.
 *
 * Results in three dimensions have y up: the scene's (x, y) comes out as (x, elevation, y). A bad index gives 0, -1 or NULL.
 * `throng_error` in throng.h says why a call failed. */

#ifndef MENGE_C_API_H
#define MENGE_C_API_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// This is 0 or 1. It fills four bytes, so that it reads the same as a C++ `bool` and as the `bool` of a .NET import.
typedef int32_t MengeBool;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Discards any earlier simulator, and loads one with a step of 0.1 s. `pluginPath` is a folder of throng's plug-ins, or NULL.
MengeBool InitSimulator(const char *behaveFile, const char *sceneFile, const char *model, const char *pluginPath);

// Sets the seconds by which each later `DoStep` advances.
void SetTimeStep(float timeStep);

// Takes one step, and says whether the run goes on. Once it has ended, this does nothing.
MengeBool DoStep(void);

size_t StateCount(void);

// Returns a name that lasts until the next `InitSimulator`, or NULL.
const char *GetStateName(size_t stateId);

// Counts the agents that have entered. In a scene that people leave, the getters fail for those who have left.
size_t AgentCount(void);

// Gives the scene's x, the elevation, and the scene's y.
MengeBool GetAgentPosition(size_t i, float *x, float *y, float *z);

// Gives the velocity along the scene's x, then 0, and the velocity along the scene's y.
MengeBool GetAgentVelocity(size_t i, float *x, float *y, float *z);

MengeBool GetAgentPrefVelocity(size_t i, float *x, float *y);

MengeBool GetAgentState(size_t i, size_t *stateId);

// Gives the facing as a unit vector in the scene's x and y.
MengeBool GetAgentOrient(size_t i, float *x, float *y);

// Returns the class of the agent's profile, or -1.
int GetAgentClass(size_t i);

// Returns the agent's radius, or -1.
float GetAgentRadius(size_t i);

int ExternalTriggerCount(void);

// Returns a name that lasts until the next `InitSimulator`, or NULL.
const char *ExternalTriggerName(int i);

// Raises a trigger. An unknown name is ignored.
void FireExternalTrigger(const char *triggerName);

// Counts the wall segments.
size_t ObstacleCount(void);

// Returns the segment that starts where this one ends, or `ObstacleCount()` if there is none.
size_t GetNextObstacle(size_t i);

// Gives both ends of a segment, each as the scene's x, 0, and the scene's y.
MengeBool GetObstacleEndPoints(size_t i, float *x0, float *y0, float *z0, float *x1, float *y1, float *z1);

MengeBool GetObstacleP0(size_t i, float *x0, float *y0, float *z0);

MengeBool GetObstacleP1(size_t i, float *x1, float *y1, float *z1);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MENGE_C_API_H */
