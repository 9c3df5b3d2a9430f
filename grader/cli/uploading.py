"""What the instructor is told to upload to the LMS, and when."""

from grader.lms.model import System

GRADES_GO_UP = {
    System.MOODLE: (
        "Upload {} first, with `Upload grading worksheet`, and the zip from `course feedback` "
        "after that. Moodle skips a student whose grade or feedback has changed since you "
        "downloaded the worksheet. So to upload grades again, start from a new worksheet."
    ),
    System.CANVAS: (
        "Upload {} with `Import` in Canvas's gradebook, and then the zip from `course feedback`."
    ),
}
FEEDBACK_GOES_UP = {
    System.MOODLE: (
        "Upload the grades from `course export --roster` first, or Moodle will skip them all. Then "
        "upload the zip, with `Upload multiple feedback files in a zip`."
    ),
    System.CANVAS: (
        "Import the grades from `course export --roster` first. Then upload the zip, with "
        "`Re-Upload Submissions` in the assignment."
    ),
}
