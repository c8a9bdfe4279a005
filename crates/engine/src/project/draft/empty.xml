<Project duration="600">
  <Experiment>
  </Experiment>
</Project>
