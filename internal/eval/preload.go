package eval

import (
	"context"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// Preload caches the columns of some groups, so that a task can be timed without their decoding.
func (Runner) Preload(ctx context.Context, spec *job.Spec, blobs blob.Store, memory *cache.Cache, groups []int) error {
	s := &session{ctx: ctx, spec: spec, blobs: blobs, memory: memory}
	if err := s.open(); err != nil {
		return err
	}
	for _, index := range s.columnsOf(groups) {
		if _, err := s.column(index); err != nil {
			return err
		}
	}
	return nil
}
