package jobdir

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// PlanFile is where a job that was given no plan keeps the one that was drafted for it.
const PlanFile = "plan.yaml"

// OfPlan returns the job's folder whose PlanFile a path is, if it is one.
func OfPlan(path string) (folder string, found bool) {
	d := &Dir{path: filepath.Dir(path)}
	return d.path, filepath.Base(path) == PlanFile && d.claimed()
}

func (d *Dir) claimed() bool {
	_, err := os.Stat(d.state(markerFile))
	return err == nil
}

// CheckPlan refuses a folder without a job, in which something else has the place of a drafted plan.
func (d *Dir) CheckPlan(text []byte) error {
	if d.holdsOtherPlan(text) && !d.claimed() {
		return d.refuse("holds a %s already, and nothing is overwritten: run that plan, or choose another --out", PlanFile)
	}
	return nil
}

// WritePlan saves a drafted plan in a claimed folder. It leaves one that differs, since the user may have edited it.
func (d *Dir) WritePlan(text []byte) (written bool, err error) {
	if d.holdsOtherPlan(text) {
		return false, nil
	}
	return true, d.write(d.file(PlanFile), text)
}

func (d *Dir) holdsOtherPlan(text []byte) bool {
	if _, err := os.Lstat(d.file(PlanFile)); errors.Is(err, fs.ErrNotExist) {
		return false
	}
	found, err := os.ReadFile(d.file(PlanFile))
	return err != nil || !bytes.Equal(found, text)
}
