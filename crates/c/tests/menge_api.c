/* Calls each of Menge's 21 functions. */
#include <menge_c_api.h>
#include <throng.h>
#include "check.h"

static float north(void) {
    float x, y, z;
    CHECK(GetAgentPosition(1, &x, &y, &z) && NEAR(x, 3) && y == 0);
    return z;
}

int main(void) {
    float x, y, z, x1, y1, z1;
    size_t state;
    CHECK(!DoStep() && AgentCount() == 0 && !GetAgentPosition(0, &x, &y, &z));
    CHECK(InitSimulator("behavior.xml", "scene.xml", "orca", NULL));
    CHECK(!InitSimulator("behavior.xml", "scene.xml", "no_such_model", NULL) && AgentCount() == 0);
    CHECK(InitSimulator("behavior.xml", "scene.xml", "orca", "."));

    CHECK(AgentCount() == 2 && north() == 2 && GetAgentClass(0) == 3 && GetAgentRadius(0) == 0.25f);
    CHECK(GetAgentClass(2) == -1 && GetAgentRadius(2) < 0 && !GetAgentOrient((size_t)-1, &x, &y));
    CHECK(StateCount() == 3 && !strcmp(GetStateName(2), "Done") && !GetStateName(3));
    CHECK(ExternalTriggerCount() == 1 && !strcmp(ExternalTriggerName(0), "go") && !ExternalTriggerName(-1));
    CHECK(ObstacleCount() == 5 && GetNextObstacle(0) == 1 && GetNextObstacle(2) == 0);
    CHECK(GetNextObstacle(3) == 4 && GetNextObstacle(4) == 5);
    CHECK(GetObstacleEndPoints(1, &x, &y, &z, &x1, &y1, &z1) && x == 7 && y == 0 && z == 1 && x1 == 7 && y1 == 0 && z1 == 3);
    CHECK(GetObstacleP0(2, &x, &y, &z) && z == 3 && GetObstacleP1(2, &x, &y, &z) && x == 6 && !GetObstacleP0(5, &x, &y, &z));

    /* The scene's own step of 0.5 s is ignored. */
    FireExternalTrigger("unknown");
    FireExternalTrigger("go");
    CHECK(DoStep() && NEAR(north(), 2.1) && GetAgentState(1, &state) && state == 1);
    CHECK(GetAgentVelocity(1, &x, &y, &z) && NEAR(x, 0) && y == 0 && NEAR(z, 1));
    CHECK(GetAgentPrefVelocity(1, &x, &y) && NEAR(y, 1));
    SetTimeStep(0.03f);
    CHECK(DoStep() && NEAR(north(), 2.13) && DoStep() && NEAR(north(), 2.16));
    SetTimeStep(0.64f);
    SetTimeStep(-1);
    CHECK(DoStep() && NEAR(north(), 2.8) && GetAgentOrient(1, &x, &y) && NEAR(y, 1));
    for (int step = 0; DoStep(); step++) CHECK(step < 20);
    z = north();
    CHECK(z >= 8 && !DoStep() && north() == z && GetAgentState(0, &state) && state == 2);

    CHECK(InitSimulator("behavior.xml", "scene.xml", "orca", NULL));
    FireExternalTrigger("go");
    SetTimeStep(0.25f);
    CHECK(DoStep() && NEAR(north(), 2.25));
    return 0;
}
