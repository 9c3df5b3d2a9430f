"""The files of Moodle and Canvas: downloads, grade files and feedback zips."""
