package process

import (
	"os"

	"github.com/hashicorp/go-plugin"
)

// inherited lists all that a plugin sees of the host's environment, which holds storage keys and tokens.
var inherited = []string{
	"PATH", "HOME", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH",
	"SYSTEMROOT", "USERPROFILE", "APPDATA", "PATHEXT",
}

// repeatable keeps the usual numeric libraries on one thread, and Python's sets in one order.
var repeatable = []string{
	"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "VECLIB_MAXIMUM_THREADS=1", "PYTHONHASHSEED=0",
}

func environment(scratch string) []string {
	// go-plugin's own folder for the socket is deeper, and macOS allows a socket's path 104 bytes.
	env := []string{plugin.EnvUnixSocketDir + "=" + scratch, "TMPDIR=" + scratch, "TEMP=" + scratch}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return append(env, repeatable...)
}
