package eval

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/svm"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/learner"
)

type gramKey string

// storeStrip computes one strip of one of the task's Gram matrices.
func (s *session) storeStrip(strip int) (*blob.Ref, error) {
	at := slices.IndexFunc(s.grams, func(g task.Gram) bool { return g.Strips.Contains(strip) })
	if at < 0 {
		return nil, fmt.Errorf("the task has no strip %d", strip)
	}
	g := s.grams[at]
	given := s.spec.Learners[g.Learner]
	f, columns := s.frame(g.Frame, given), s.columnsOf(g.Groups)
	shared, err := cache.Get(s.memory, gramKey(fmt.Sprint(f.encoding, given.Params, columns)), func() (*svm.Gram, int64, error) {
		l, err := learn.New(given)
		machine, hasKernel := l.(svm.Learner)
		if !hasKernel {
			return nil, 0, errors.Join(errors.New("the learner has no kernel"), err)
		}
		x, err := s.newTrainer(f, l, nil).features(columns)
		if err != nil {
			return nil, 0, err
		}
		gram, err := svm.NewGram(machine.Kernel, &x.train)
		if err != nil {
			return nil, 0, err
		}
		return gram, gram.Bytes(), nil
	})
	if err != nil {
		return nil, s.blame(err, g.Learner, g.Groups)
	}
	var rows [][]float32
	for gram, span := shared.Fork(), g.Rows(strip, len(f.train)); len(rows) < span.Len(); {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		rows = append(rows, gram.Row(span.From+len(rows)))
	}
	ref, err := s.blobs.Put(s.ctx, blob.Margins, dataset.EncodeMargins(fmt.Sprint("strip ", strip), rows))
	return &ref, err
}

// gramsOf returns the stored matrices of a learner on a frame.
func (s *session) gramsOf(learner int, of search.Frame) task.Grams {
	return slices.DeleteFunc(slices.Clone(s.grams), func(g task.Gram) bool { return g.Learner != learner || !reflect.DeepEqual(g.Frame, of) })
}

// resources gives a kernel learner one thread's share of half the memory, and any stored strips.
func (t *trainer) resources(columns []int, x *learner.Matrix) svm.Resources {
	r := svm.Resources{Memory: t.memory.Budget() / int64(2*runtime.GOMAXPROCS(0))}
	for _, g := range t.stored {
		if slices.Equal(t.columnsOf(g.Groups), columns) {
			r.Of, r.Stored = x, func(row int) ([]float32, error) { return t.storedRow(g, row, x.Rows()) }
		}
	}
	return r
}

func (s *session) storedRow(g task.Gram, row, rows int) ([]float32, error) {
	strip := g.Strip(row, rows)
	ref, span := s.strips[strip].Ref, g.Rows(strip, rows)
	values, err := cache.Get(s.memory, decoded(ref), func() (values [][]float32, size int64, err error) {
		data, err := s.blobs.Get(s.ctx, ref)
		if err == nil {
			_, values, err = dataset.DecodeMargins(data)
		}
		if err == nil && (len(values) != span.Len() || len(values[0]) != rows) {
			err = fmt.Errorf("strip %d does not fit its Gram matrix", strip)
		}
		return values, ref.Size, err
	})
	if err != nil {
		return nil, err
	}
	return slices.Clone(values[row-span.From]), nil // so that the strip can be evicted
}
