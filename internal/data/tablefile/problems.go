package tablefile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
)

// A file's problems are reported together: the rows that cannot be read, from the top, and then one
// problem for each column, from the left. docs/data.md states how many.
const (
	maxBadRows    = 10
	maxBadColumns = 20
)

// A placedError blames one line or cell, so that the rest of the file can still be read.
type placedError struct{ error }

func (e placedError) Unwrap() error { return e.error }

// badRows counts the rows that could not be read, and keeps the first errors.
type badRows struct {
	first []error
	count int
}

// skipBadRow notes a placedError of the nth row of data, counted from 1, and lets reading go on. Any other
// error is returned. So is the first row's, alone, if the file starts with nothing but bad rows:
// they then have one cause, such as a wrong header.
func (r *reading) skipBadRow(n int, err error) error {
	if err == nil || !errors.As(err, new(placedError)) {
		return err
	}
	r.bad.count++
	if len(r.bad.first) < maxBadRows {
		r.bad.first = append(r.bad.first, err)
	} else if r.bad.count == n {
		first := r.bad.first[0]
		r.bad = badRows{}
		return first
	}
	return nil
}

// withBadRows puts the errors of the bad rows before err, which may be nil.
func (r *reading) withBadRows(err error) error {
	if r.bad.count == 0 {
		return err
	}
	return errors.Join(errors.Join(r.bad.first...), r.unlisted(r.bad.count-len(r.bad.first), "more row"), err)
}

// joinColumnErrors lists the errors that are not nil. Damage to the file is the same for every column, and shows once.
func (r *reading) joinColumnErrors(errs []error) error {
	seen := map[string]bool{}
	errs = slices.DeleteFunc(errs, func(err error) bool {
		if err == nil || seen[err.Error()] {
			return true
		}
		seen[err.Error()] = true
		return false
	})
	listed := min(len(errs), maxBadColumns)
	return errors.Join(append(errs[:listed], r.unlisted(len(errs)-listed, "more column"))...)
}

func (r *reading) unlisted(n int, noun string) error {
	if n == 0 {
		return nil
	}
	return fmt.Errorf("%s has problems in %s", r.Path, english.Plural(n, noun, ""))
}
