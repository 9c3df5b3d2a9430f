"""The course's settings. docs/instructors.md describes them."""

from grader.course.gradebook_file import keep_gradebook_in_the_course

c = get_config()

c.CourseDirectory.course_id = "bandits-to-language-models"
# What working on a lesson leaves behind is nobody else's: it is neither released nor graded.
c.CourseDirectory.ignore.extend(["rlexp-*.csv", "*.save", ".bandit-cache"])

# nbgrader alone would put it in the parent folder, if this one had a ? in its name.
keep_gradebook_in_the_course(c, __file__)

# A cell may take 30 seconds. Set c.Execute.timeout for another time, and c.Limits.<name> for the
# other limits.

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
