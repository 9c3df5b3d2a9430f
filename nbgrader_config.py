"""The course's settings. docs/instructors.md describes them."""

c = get_config()

c.CourseDirectory.course_id = "bandits-to-language-models"
# What working on a lesson leaves behind is nobody else's: it is neither released nor graded.
c.CourseDirectory.ignore.extend(["rlexp-*.csv", "*.save", ".bandit-cache"])

# Seconds for one cell. The other limits are set as c.Limits.<name>.
c.Execute.timeout = 30

# With these, nbgrader's commands and the formgrader's buttons do the same as `course`.
c.Autograde.exporter_class = "grader.plugins.GradingExporter"
c.GenerateFeedback.exporter_class = "grader.plugins.FeedbackExporter"
c.ExportApp.plugin_class = "grader.plugins.CsvExport"
c.GenerateAssignment.preprocessors = [
    "nbgrader.preprocessors.IncludeHeaderFooter",
    "nbgrader.preprocessors.InstantiateTests",
    "nbgrader.preprocessors.LockCells",
    "nbgrader.preprocessors.ClearSolutions",
    "grader.plugins.TidyForStudents",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.CheckCellMetadata",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.SaveCells",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
]
