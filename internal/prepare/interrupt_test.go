package prepare

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/text/features"
)

// A fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnInterruptAtAnyMomentIsReportedAsOne(t *testing.T) {
	p := planOver(t, "x,y\n1,a\n2,b\n3,a\n4,b\n5,a\n6,b\n7,a\n8,b\n9,a\n0,b\n", "data: {path: t.csv, label: y}")
	for length := int64(0); ; length++ {
		ctx := &fuse{Context: t.Context()}
		ctx.left.Store(length)
		_, _, err := Job(ctx, p, new(blob.Memory), features.Options{Threads: 1})
		if err == nil && length > 0 {
			return
		} else if !errors.Is(err, context.Canceled) {
			t.Fatalf("interrupted at look %d: %v", length, err)
		}
	}
}
