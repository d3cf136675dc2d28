"""The one time that the user is offered the models without having asked."""

from seekread import locations
from seekread.launch import Launch
from seekread.ranker.status import ModelStatus


def claim_offer(status: ModelStatus, launch: Launch) -> bool:
    """Whether to make the offer now. Once that has been true, it never is again."""
    if status.state != "absent" or launch.offline or launch.private:
        return False
    try:
        (locations.data_dir() / "models-offered").touch(exist_ok=False)
    except OSError:  # it has been made, or could not be remembered
        return False
    return True
