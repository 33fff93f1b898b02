"""Starts a program so that it can be killed together with all that it starts."""

import os
import shutil
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from subprocess import Popen
from typing import Any

if sys.platform != "win32":

    class ProcessGroup(Popen[bytes]):
        def __init__(self, command: str | Sequence[str], cwd: Path, **options: Any) -> None:
            super().__init__(command, cwd=cwd, start_new_session=True, **options)

        def kill(self) -> None:
            os.killpg(self.pid, signal.SIGKILL)

else:
    import ctypes
    import struct
    import weakref

    _SUSPENDED, _KILL_ON_CLOSE, _EXTENDED_LIMITS = 0x4, 0x2000, 9
    _LIMITS = struct.pack("2qI2NIN2I6Q4N", 0, 0, _KILL_ON_CLOSE, *[0] * 16)
    _kernel = ctypes.windll.kernel32

    class ProcessGroup(Popen[bytes]):
        """Windows calls the group a job. It kills the job even if we are killed first."""

        def __init__(self, command: str | Sequence[str], cwd: Path, **options: Any) -> None:
            if not isinstance(command, str):
                # Windows would look for `.\judge` in our own folder, and not find `npm.cmd`.
                name, *arguments = command
                path = str(cwd.absolute() / name) if Path(name).name != name else name
                command = [shutil.which(path) or path, *arguments]
            # It waits until it is in the job, so that none of its children can start outside.
            super().__init__(command, cwd=cwd, creationflags=_SUSPENDED, **options)
            self._job = _kernel.CreateJobObjectW(None, None)
            weakref.finalize(self, _kernel.CloseHandle, self._job).atexit = False
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, _LIMITS, len(_LIMITS))
            _kernel.AssignProcessToJobObject(self._job, self._handle)
            ctypes.windll.ntdll.NtResumeProcess(self._handle)

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)
            self.terminate()  # in case Windows has refused it the job
