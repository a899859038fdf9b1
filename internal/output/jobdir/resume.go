package jobdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Reopen locks a folder that a job has claimed, whichever job that is.
func Reopen(path string) (*Dir, error) {
	d := &Dir{path: path}
	_, err := os.Stat(d.state(markerFile))
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil:
		return nil, d.refuse("holds no job: name the --out folder of tandem run, " +
			"or repeat that command if it was stopped before it had stored the job")
	}
	return Open(path)
}

// HasLog reports whether a job has run in a folder. One that a cluster's results were fetched into has no log.
func HasLog(path string) bool {
	_, err := os.Stat((&Dir{path: path}).Log())
	return err == nil
}

// IsPath reports whether a name can only be a folder's, since no job's id is written like it.
func IsPath(name string) bool { return name == "." || name == ".." || filepath.Base(name) != name }

// ResumeCommand returns the command that continues the job in a folder, even where a cluster has a job of that name.
func ResumeCommand(path string) string {
	if !IsPath(path) {
		path = "." + string(filepath.Separator) + path
	}
	if strings.ContainsAny(path, " \t\"'$&;|<>()*?[]#!`") {
		path = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return "tandem resume " + path
}
