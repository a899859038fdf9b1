// Package ledger is the state that coordinators replicate: jobs and their committed steps.
// It is a pure function of the commands applied to it.
package ledger

import (
	"cmp"
	"maps"
	"slices"
)

// A Ledger holds jobs by id. Jobs are immutable, so a shallow copy is a snapshot.
type Ledger map[string]*Job

// Apply carries out a command. One that comes twice or too late changes nothing.
func (l Ledger) Apply(c Command) {
	j, known := l[c.Job]
	switch {
	case known:
		l[c.Job] = j.Apply(c)
	case c.Submit != nil:
		l[c.Job] = NewJob(c.Job, c.Submit, c.At)
	case c.Revive != nil:
		l[c.Job] = c.Revive
	case c.Order == Delete:
		l[c.Job] = &Job{ID: c.Job, Revision: c.Revision}
	}
}

// Jobs lists the jobs and tombstones, oldest first.
func (l Ledger) Jobs() []*Job {
	return slices.SortedFunc(maps.Values(l), func(a, b *Job) int {
		return cmp.Or(a.Submitted.Compare(b.Submitted), cmp.Compare(a.ID, b.ID))
	})
}

// Encode returns a snapshot.
func (l Ledger) Encode() ([]byte, error) { return encode(l.Jobs()) }

// Decode returns the ledger in a snapshot.
func Decode(snapshot []byte) (Ledger, error) {
	jobs, err := decode("snapshot", snapshot, specsOfJobs, jobsFromFormat1)
	if err != nil {
		return nil, err
	}
	l := Ledger{}
	for _, j := range jobs {
		l[j.ID] = j
	}
	return l, nil
}
