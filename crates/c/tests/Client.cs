// Imports Menge's library as its C# clients do: with 32-bit indices, a bool with no marshalling hint, and a result for SetTimeStep.
using System;
using System.Runtime.InteropServices;

static class Client {
    const string Library = "MengeCore";
    [DllImport(Library)] static extern bool InitSimulator(string behavior, string scene, string model, string plugins);
    [DllImport(Library)] static extern float SetTimeStep(float seconds);
    [DllImport(Library)] static extern bool DoStep();
    [DllImport(Library)] static extern uint AgentCount();
    [DllImport(Library)] static extern bool GetAgentPosition(uint i, ref float x, ref float y, ref float z);
    [DllImport(Library)] static extern bool GetAgentVelocity(uint i, ref float x, ref float y, ref float z);
    [DllImport(Library)] static extern bool GetAgentOrient(uint i, ref float x, ref float y);
    [DllImport(Library)] static extern int GetAgentClass(uint i);
    [DllImport(Library)] static extern float GetAgentRadius(uint i);
    [DllImport(Library)] static extern int ExternalTriggerCount();
    [DllImport(Library)] static extern IntPtr ExternalTriggerName(int i);
    [DllImport(Library)] static extern void FireExternalTrigger(string name);

    [DllImport(Library)] static extern int throng_open(string file, IntPtr options, out IntPtr simulation);
    [DllImport(Library)] static extern int throng_positions(IntPtr simulation, [Out] double[] xyz, UIntPtr capacity, out UIntPtr count);
    [DllImport(Library)] static extern void throng_free(IntPtr simulation);

    static void Check(bool holds, string what) {
        if (!holds) throw new Exception(what);
    }

    static void Main() {
        float x = 0, y = 0, z = 0;
        Check(!InitSimulator("behavior.xml", "missing.xml", "orca", null), "a missing scene");
        Check(InitSimulator("behavior.xml", "scene.xml", "orca", null), "the load");
        SetTimeStep(0.2f);
        Check(AgentCount() == 2 && GetAgentClass(1) == 3 && GetAgentRadius(1) == 0.25f && ExternalTriggerCount() == 1, "the counts");
        FireExternalTrigger(Marshal.PtrToStringAnsi(ExternalTriggerName(0)));
        for (int step = 0; step < 10; step++) Check(DoStep(), "a step");
        Check(GetAgentPosition(1, ref x, ref y, ref z) && x == 3 && y == 0 && Math.Abs(z - 4) < 1e-4, "the position");
        Check(GetAgentVelocity(1, ref x, ref y, ref z) && z == 1 && GetAgentOrient(1, ref x, ref y) && y > 0.99, "the motion");
        Check(!GetAgentPosition(2, ref x, ref y, ref z), "a bad index");
        for (int step = 0; DoStep(); step++) Check(step < 50, "the end");

        IntPtr simulation;
        UIntPtr count;
        var positions = new double[3 * 1000];
        Check(throng_open("doorway", IntPtr.Zero, out simulation) == 0, "throng_open");
        Check(throng_positions(simulation, positions, (UIntPtr)1000, out count) == 0 && (int)count > 100 && positions[0] < -10, "the array");
        throng_free(simulation);
    }
}
