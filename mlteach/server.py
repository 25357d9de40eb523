"""A Jupyter server extension for the servers that the course starts. `jupyter_config/` turns it on."""

from typing import Any

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class UndelayedConnection(ZMQChannelsWebsocketConnection):
    """Sends each small message at once. Waiting to batch them doubles the round trip of a drag."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        self.log.info("mlteach: this kernel's messages are sent without delay")
        return super().connect()


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    if server.kernel_websocket_connection_class is ZMQChannelsWebsocketConnection:
        server.web_app.settings["kernel_websocket_connection_class"] = UndelayedConnection
