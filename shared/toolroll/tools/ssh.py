"""Commands and files on a user's own server, over one SSH connection for each, with the host key pinned.

asyncssh is imported where it is used, because it is slow to import and most runs never need it.
"""

from __future__ import annotations

import asyncio
import logging
import os
import re
import socket
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from toolroll.domain import limits
from toolroll.domain.problems import Failure
from toolroll.domain.tool_fields import PUBLIC_KEY
from toolroll.domain.tools import Vps
from toolroll.tools import outbound

if TYPE_CHECKING:
    from asyncssh import SSHClientConnection, SSHClientProcess, SSHKey, SSHReader

# Past the caller's cut, so that the cut is a visible one and a secret which straddles it is still whole.
_READ_BYTES = limits.TOOL_OUTPUT_BYTES + limits.SECRET_CHARS + 1_000
_CONNECT_SECONDS = 5
_PEM = re.compile(r"(-----BEGIN [A-Z ]*PRIVATE KEY-----)(.*?)(-----END [A-Z ]*PRIVATE KEY-----)", re.DOTALL)
_PART_OF_A_KEY = re.compile(r"PRIVATE KEY|-----BEGIN |PuTTY-User-Key-File|b3BlbnNzaC1rZXktdjE")
# Each of these would otherwise come from this machine's ~/.ssh, agent or Kerberos tickets.
_NOTHING_OF_OURS: dict[str, Any] = {
    "config": None,
    "agent_path": None,
    "gss_host": None,
    "host_based_auth": False,
    "x509_trusted_certs": None,
    "x509_trusted_cert_paths": [],
}

# asyncssh logs every command and path.
logging.getLogger("asyncssh").setLevel(logging.CRITICAL + 1)


@dataclass
class _Output:
    stdout: bytearray = field(default_factory=bytearray)
    stderr: bytearray = field(default_factory=bytearray)

    def after(self, headline: str) -> str:
        """The caller cuts from the end, so what explains a failure comes first."""
        streams = {"stderr": self.stderr, "stdout": self.stdout}
        parts = [f"{name}:\n{_text(data).removesuffix(chr(10))}" for name, data in streams.items() if data]
        return "\n".join([headline, *parts])


def run_command(entry: Vps, secret: str, command: str) -> str:
    if entry.commands and command not in entry.commands:
        raise Failure("not_allowed", "Refused: this is not exactly one of the commands that are allowed.")
    _check_text("command", command)
    output = _Output()

    async def run(connection: SSHClientConnection) -> str:
        process: SSHClientProcess[bytes] = await connection.create_process(
            command, encoding=None, request_pty=False
        )
        process.stdin.write_eof()
        readers = [
            asyncio.create_task(_collect(process.stdout, output.stdout)),
            asyncio.create_task(_collect(process.stderr, output.stderr)),
        ]
        try:
            for reader in asyncio.as_completed(readers):
                if not await reader:
                    return output.after("Exit status unknown: the command printed too much and was cut off.")
            await process.wait_closed()
        finally:
            for task in readers:
                task.cancel()
            await asyncio.gather(*readers, return_exceptions=True)
            if process.returncode is None and not process.is_closing():
                process.terminate()
        if process.exit_signal:
            return output.after(f"Killed by signal {process.exit_signal[0][:20]}.")
        if process.exit_status is None:
            raise ConnectionResetError
        return output.after(f"Exit status {process.exit_status}.")

    try:
        return _on_server(entry, secret, run)
    except Failure as failure:
        raise Failure(failure.code, output.after(str(failure))) from None


def read_file(entry: Vps, secret: str, path: str) -> str:
    remote = _remote_path(entry, path)

    async def read(connection: SSHClientConnection) -> str:
        sftp = await connection.start_sftp_client()
        if await sftp.isdir(remote):
            raise Failure("file_refused", "This path is a directory.")
        file, data = await sftp.open(remote, "rb", block_size=0), bytearray()
        # To the end and not to the stated size, which is 0 for the files of /proc.
        while len(data) < _READ_BYTES and (piece := await file.read(_READ_BYTES - len(data), len(data))):
            data += cast(bytes, piece)
        return "(binary content)" if 0 in data[:1000] else _text(data)

    return _on_server(entry, secret, read)


def write_file(entry: Vps, secret: str, path: str, content: str) -> str:
    remote = _remote_path(entry, path)
    try:
        data = content.encode()
    except UnicodeEncodeError:
        raise Failure("bad_arguments", "The content is not valid Unicode.") from None

    async def write(connection: SSHClientConnection) -> str:
        sftp = await connection.start_sftp_client()
        # Not `async with`, which after a timeout would wait for the silent server once more.
        file = await sftp.open(remote, "wb")
        await file.write(data)
        await file.close()
        return f"Wrote {len(data):,} bytes to {path}."

    return _on_server(entry, secret, write)


def _check_text(name: str, text: str) -> None:
    if not text.strip() or re.search(r"[\x00\ud800-\udfff]", text):
        raise Failure("bad_arguments", f"The {name} must be valid text, and cannot be empty or hold a NUL.")


def _remote_path(entry: Vps, path: str) -> str:
    if entry.commands:
        raise Failure("not_allowed", "Refused: this server allows only its listed commands, and no files.")
    _check_text("path", path)
    # No shell expands the tilde, but SFTP starts in the home directory.
    return f".{path[1:]}" if path.startswith("~/") else path


def _text(data: bytearray) -> str:
    return data.decode(errors="replace")


async def _collect(stream: SSHReader[bytes], data: bytearray) -> bool:
    """Whether the stream ended before the cap."""
    while len(data) < _READ_BYTES:
        if not (piece := await stream.read(_READ_BYTES - len(data))):
            return True
        data += piece
    return False


def _on_server(entry: Vps, secret: str, work: Callable[[SSHClientConnection], Awaitable[str]]) -> str:
    import asyncssh

    # asyncssh insists on a name for the local user, which on Lambda has none.
    os.environ.setdefault("LOGNAME", "toolroll")
    options = _NOTHING_OF_OURS | _login(entry, secret)
    # asyncssh asks the server for the type of the trusted key, and checks it before any login.
    options["known_hosts"] = ([_pinned_key(entry)], [], [])
    addresses = outbound.allowed_addresses(entry.host, entry.port or 22)

    async def session() -> str:
        async with asyncio.timeout(limits.COMMAND_SECONDS):
            with await _dial(entry, addresses) as sock:
                connection = await asyncssh.connect(sock=sock, username=entry.user, **options)
                try:
                    return await work(connection)
                finally:
                    connection.close()
                    await connection.wait_closed()

    try:
        return asyncio.run(session())
    except (asyncssh.Error, OSError) as error:
        raise _failure(entry, error) from None


async def _dial(entry: Vps, addresses: list[str]) -> socket.socket:
    for address in addresses:
        try:
            return await asyncio.to_thread(
                socket.create_connection, (address, entry.port or 22), _CONNECT_SECONDS
            )
        except OSError:
            continue
    raise Failure("unreachable", f"Could not connect to {entry.host}.")


def _pinned_key(entry: Vps) -> SSHKey:
    import asyncssh

    try:
        return asyncssh.import_public_key(PUBLIC_KEY.findall(entry.host_key)[0])
    except ValueError:
        message = "The `host_key` is damaged. Give one line of what `ssh-keyscan HOST` prints."
        raise Failure("host_key_mismatch", message) from None


def _login(entry: Vps, secret: str) -> dict[str, Any]:
    """What looks like a key is never sent as a password, however damaged it is."""
    import asyncssh

    if not (_PART_OF_A_KEY.search(secret) or PUBLIC_KEY.search(secret)):
        return {"client_keys": None, "password": secret.rstrip("\r\n")}
    advice = "Store a whole OpenSSH or PEM private key that has no passphrase."
    unusable = Failure("bad_secret", f"The secret {entry.secret} is not a usable private key. {advice}")
    if not (pem := _PEM.search(secret)):
        raise unusable
    # Pasting indents lines, joins them, or leaves their ends escaped.
    lines = re.sub(r"\\[rn]", "\n", pem[2]).split()
    try:
        return {"client_keys": [asyncssh.import_private_key("\n".join([pem[1], *lines, pem[3], ""]))]}
    except ValueError:
        raise unusable from None


def _failure(entry: Vps, error: Exception) -> Failure:
    """The library's messages are left out, because they quote the server, which has seen the password."""
    import asyncssh

    match error:
        case TimeoutError():
            return Failure("timed_out", f"Stopped at the limit of {limits.COMMAND_SECONDS:g} seconds.")
        case asyncssh.HostKeyNotVerifiable() | asyncssh.KeyExchangeFailed() if (
            isinstance(error, asyncssh.HostKeyNotVerifiable) or "host key" in error.reason
        ):
            message = f"Refused: {entry.host} did not show the pinned `host_key`, so nothing was sent to it."
            return Failure("host_key_mismatch", message)
        case asyncssh.PermissionDenied():
            message = f"{entry.host} refused the login of {entry.user} with the secret {entry.secret}."
            return Failure("login_refused", message)
        case asyncssh.ChannelOpenError():
            return Failure(
                "not_allowed", f"{entry.host} refused to start a command or SFTP for {entry.user}."
            )
        case asyncssh.SFTPNoSuchFile() | asyncssh.SFTPNoSuchPath():
            return Failure("file_refused", "No such file or directory.")
        case asyncssh.SFTPPermissionDenied():
            return Failure("file_refused", f"Permission denied to {entry.user}.")
        case asyncssh.SFTPFailure():
            return Failure("file_refused", "The server refused. Is the path a directory, or the disk full?")
    return Failure("broke_off", f"The exchange with {entry.host} broke off ({type(error).__name__}).")
