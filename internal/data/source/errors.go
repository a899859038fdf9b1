package source

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
)

// ErrRowOrder marks the errors of files that were to be joined by row order, and do not line up.
var ErrRowOrder = errors.New("the files cannot be joined by row order")

// rowOrderError is an ErrRowOrder that has its own words.
type rowOrderError struct{ error }

func (e rowOrderError) Unwrap() error { return e.error }

func (rowOrderError) Is(target error) bool { return target == ErrRowOrder }

// blame makes an error that starts with the line of a key, if there is a plan.
func (s Source) blame(key, format string, args ...any) error {
	err := advice.Errorf(format, args...)
	if s.plan == nil {
		return err
	}
	return s.plan.Errorf(key, "%w", err)
}

// fileSettings are the keys that each entry of data.files has for itself.
var fileSettings = []string{
	"format", "sheet", "encoding", "delimiter", "decimal", "header", "subheader", "footer", "missing", "rename",
}

// explain points a reader's error at the keys that the plan has for this file.
func (s Source) explain(f File, split int, err error) error {
	if s.plan != nil && errors.Is(err, fs.ErrNotExist) {
		return s.noFile(f, split)
	}
	return advice.Wording{Setting: func(setting advice.Setting) string {
		if slices.Contains(fileSettings, setting.Name) {
			setting.Section = f.key
		}
		return setting.String()
	}}.Apply(err)
}

func (s Source) noFile(f File, split int) error {
	key, path := f.key, f.paths[split]
	for _, name := range []string{"path", Splits[split]} {
		if s.plan.Has(f.key + "." + name) {
			key = f.key + "." + name
		}
	}
	if tablefile.IsRemote(path) {
		return s.blame(key, "there is no object %s: correct the bucket or the key in %s", path, key)
	}
	return s.blame(key, "there is no file %s: correct %s, which is relative to the plan", path, key)
}

// Likewise counts, after one example of a problem, the others that share it.
func Likewise(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return " (likewise " + english.Plural(n, noun, "") + ")"
}
