"""nbgrader's settings for autograding. Each is followed, cannot change a score, or is refused.

Whatever the two tables do not list is refused, unless it is set to what makes no difference.
"""

import copy
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager, NoSuchKernel
from nbconvert.exporters import NotebookExporter
from nbgrader.apps import AutogradeApp
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute
from traitlets import List, Unicode
from traitlets.config import Config, Configurable
from traitlets.config.loader import DeferredConfig, LazyConfigValue

from grader.basics.errors import CourseError

STEP_LISTS = ("sanitize_preprocessors", "autograde_preprocessors")
OUR_EXPORTER = "grader.plugins.GradingExporter"
HOOKS = ("pre_convert_hook", "post_convert_hook")

FOLLOWED = {
    "AssignLatePenalties": "plugin_class",
    "Autograde": "create_student exclude_overwriting",
    "CourseDirectory": """autograded_directory course_id db_url directory_structure
        feedback_directory ignore release_directory root solution_directory source_directory
        source_with_tests_directory student_id_exclude submitted_directory""",
    "Execute": "timeout",
}
WITHOUT_EFFECT = {
    # They choose what one command works on, and who may read its output.
    "Autograde": "force permissions",
    # The last three limit what the exchange copies, which is over before grading begins.
    "CourseDirectory": """assignment_id groupshared notebook_id student_id
        include max_dir_size max_file_size""",
    # nbgrader goes on after any error, never reads its retries, and sets the manager itself.
    "Execute": """allow_error_names execute_retries kernel_manager_class error_on_timeout
        iopub_timeout ipython_hist_file raise_on_iopub_timeout record_timing
        shell_timeout_interval shutdown_kernel startup_timeout store_widget_state""",
    # Here the notebook is always rebuilt, and what it prints never counts.
    "CheckCellMetadata": "enabled",
    "ClearMetadataPreprocessor": """clear_cell_metadata clear_notebook_metadata default_language
        display_data_priority enabled preserve_cell_metadata_mask preserve_nb_metadata_mask""",
    "ClearOutput": "enabled remove_metadata_fields",
    "DeduplicateIds": "enabled",
    "IgnorePattern": "enabled pattern",
    "LimitOutput": "enabled max_lines max_traceback",
    "OverwriteCells": "add_missing_cells missing_cell_notification",
}


class Grading(Configurable):
    disregard = List(Unicode(), help="Settings of nbgrader's to grade without.").tag(config=True)


def autograding_classes() -> list[Any]:
    steps = (step for name in STEP_LISTS for step in _default(Autograde, name))
    return [Autograde, CourseDirectory, *dict.fromkeys(steps)]


def settings_for(config: Config, kind: Any) -> dict[str, Any]:
    """What `nbgrader autograde` would set on an object of this class.

    traitlets also reads the sections of its base classes, as in `c.ExecutePreprocessor.timeout`,
    and those within its parents', as in `c.Autograde.Execute.timeout`.
    """
    parents = [AutogradeApp] if kind is Autograde else [AutogradeApp, Autograde, NotebookExporter]
    found = Config()
    for each in (*parents, kind):
        # AutogradeApp is the name that this section once had.
        sections = each.section_names() + ["AutogradeApp"] * (each is Autograde)
        within_the_parent, found = found, Config()
        for scope in (config, within_the_parent):
            for section in filter(None, map(scope.get, sections)):
                found.merge(copy.deepcopy(section))
    traits = kind.class_traits(config=True)
    return {name: _value(kind, name, value) for name, value in found.items() if name in traits}


def require_followable(config: Config, kernels: Iterable[str]) -> None:
    """`kernels` are those that the notebooks name."""
    refused = dict.fromkeys(_not_followed(config))
    if not settings_for(config, Execute).get("kernel_name"):
        refused |= {f"kernelspec.{name}": None for name in kernels if _is_another_python(name)}
    if names := [name for name in refused if name not in Grading(config=config).disregard]:
        raise CourseError(
            f"Nothing was graded, because `course` cannot follow {', '.join(names)}, and so its "
            "scores could differ from nbgrader's. Remove what you no longer need, or grade with "
            "an nbgrader that does not have this package's hooks. To grade as if none of it were "
            f"set, add this line to nbgrader_config.py:\nc.Grading.disregard = {list(refused)}"
        )


def _not_followed(config: Config) -> Iterator[str]:
    for kind in autograding_classes():
        accepted = " ".join(table.get(kind.__name__, "") for table in (FOLLOWED, WITHOUT_EFFECT))
        for name, value in settings_for(config, kind).items():
            if name not in accepted.split() and not _changes_nothing(kind, name, value):
                yield f"{kind.__name__}.{name}"


def _changes_nothing(kind: Any, name: str, value: Any) -> bool:
    default = _default(kind, name)
    if name in STEP_LISTS:
        return _steps_that_count(value) == _steps_that_count(default)
    match name:
        case "exporter_class":
            return _path_of(value) in (OUR_EXPORTER, _path_of(default))
        case "extra_arguments":
            return all(argument.startswith("--HistoryManager.") for argument in value)
        case "kernel_name":
            return not _is_another_python(value)
    return bool(value == default)


def _steps_that_count(steps: Iterable[object]) -> list[str]:
    """nbgrader's own by their short names, without those that only tidy up, and all others."""
    short = (re.sub(r"^(nbgrader|nbconvert)\..*\.", "", _path_of(step)) for step in steps)
    return [name for name in short if "enabled" not in WITHOUT_EFFECT.get(name, "").split()]


def _path_of(kind: Any) -> str:
    name = getattr(kind, "__name__", type(kind).__name__)
    return kind if isinstance(kind, str) else f"{kind.__module__}.{name}"


def _is_another_python(kernel: str) -> bool:
    """Under a kernel that is not installed, nbgrader would grade nothing at all."""
    if kernel in ("", NATIVE_KERNEL_NAME):
        return False
    try:
        spec = KernelSpecManager().get_kernel_spec(kernel)
    except NoSuchKernel:
        return False
    program = Path(spec.argv[0])
    is_ours = program.name.startswith("python") and program.parent in (
        Path(),
        Path(sys.executable).parent,
    )
    return bool(spec.env) or not is_ours


def _default(kind: type[Configurable], name: str) -> Any:
    trait = kind.class_traits()[name]
    is_a_container = hasattr(trait, "make_dynamic_default")
    return trait.default() if is_a_container else trait.default_value


def _value(kind: Any, name: str, value: Any) -> Any:
    """`c.X.y.append(...)` and the command line each leave something that is not yet a value."""
    if isinstance(value, LazyConfigValue):
        return value.get_value(_default(kind, name))
    if isinstance(value, DeferredConfig):
        return value.get_value(kind.class_traits()[name])
    return value
