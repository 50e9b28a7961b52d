"""An sshd on loopback, with its own keys, user, home and configuration."""

import contextlib
import os
import shutil
import socket
import subprocess

import pytest

from support import ROOT

UNPACKED = ROOT / ".cache" / "sshd"  # by qemu/setup.sh
UID = 4321

SERVER = """\
ListenAddress 127.0.0.1:{port}
HostKey {folder}/host_key
AuthorizedKeysFile {folder}/user_key.pub
AuthenticationMethods publickey
StrictModes no
PidFile none
PermitUserRC no
DisableForwarding yes
SetEnv "PATH={folder}/home/bin:{path}"
"""
# Every name leads to this server. `stranger` comes as a user that it does not have.
CLIENT = """\
Host stranger
    User stranger
Host *
    HostName 127.0.0.1
    Port {port}
    User tester
    IdentityFile {folder}/user_key
    IdentitiesOnly yes
    IdentityAgent none
    HostKeyAlias server
    UserKnownHostsFile {folder}/known_hosts
    GlobalKnownHostsFile /dev/null
    KexAlgorithms curve25519-sha256
"""


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)
    return file


def _server_command(folder):
    program = shutil.which("sshd", path=f"{UNPACKED}/usr/sbin:/usr/sbin")
    if not program:
        pytest.fail("there is no sshd: run `make setup test`")
    command = [program, "-D", "-e", "-f", folder / "sshd_config"]
    # From OpenSSH 9.8, sshd is several programs.
    for option, name in {"SshdSessionPath": "sshd-session", "SshdAuthPath": "sshd-auth"}.items():
        command += [f"-o{option}={helper}" for helper in UNPACKED.rglob(name)]
    return command


def _as_tester(folder):
    """Has sshd believe it is a plain user, which needs no /run/sshd and no real home."""
    (folder / "passwd").write_text(f"tester:x:{UID}:{UID}::{folder}/home:/bin/sh\n")
    (folder / "group").write_text(f"tester:x:{UID}:\n")
    ids = {f"UID_WRAPPER_INITIAL_{kind}{what}ID": str(UID) for kind in "RES" for what in "UG"}
    return ids | {
        "LD_PRELOAD": "libuid_wrapper.so libnss_wrapper.so",
        "UID_WRAPPER": "1",
        "NSS_WRAPPER_PASSWD": str(folder / "passwd"),
        "NSS_WRAPPER_GROUP": str(folder / "group"),
    }


@contextlib.contextmanager
def serving(folder):
    """Yields an environment whose `ssh` reaches the server. Its user's home is folder/home."""
    (folder / "home" / "bin").mkdir(parents=True)
    for key in ("host_key", "user_key"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True)
    (folder / "known_hosts").write_text("server " + (folder / "host_key.pub").read_text())
    with socket.create_server(("127.0.0.1", 0)) as probe:
        values = {"folder": folder, "port": probe.getsockname()[1], "path": os.environ["PATH"]}
    (folder / "sshd_config").write_text(SERVER.format(**values))
    (folder / "ssh_config").write_text(CLIENT.format(**values))
    script(folder / "bin" / "ssh", f'exec {shutil.which("ssh")} -F {folder}/ssh_config "$@"')

    command = _server_command(folder)
    with subprocess.Popen(command, env=_as_tester(folder), stderr=subprocess.PIPE) as server:
        try:
            said = b""
            while b"Server listening" not in said:
                line = server.stderr.readline()
                assert line, said
                said += line
            yield os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}"}
        finally:
            server.terminate()
