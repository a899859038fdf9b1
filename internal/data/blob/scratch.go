package blob

import (
	"context"
	"path"
	"strings"

	"github.com/tandem-fs/tandem/storage"
)

// Scratch is the folder of a job that holds a folder for each set of margins, which is deleted whole.
const Scratch = "scratch"

// InScratch is InStore for a task. The margins that it stores go to a folder within Scratch,
// and their keys say so. It reads those of any folder.
func InScratch(store storage.Store, jobID, folder string) Store { return scratch{store, jobID, folder} }

type scratch struct {
	store         storage.Store
	jobID, folder string
}

func (s scratch) in(folder string) Store { return InStore(s.store, path.Join(s.jobID, folder)) }

func (s scratch) Get(ctx context.Context, ref Ref) ([]byte, error) {
	if folder, name, ok := strings.Cut(ref.Key, "/"+Margins+"/"); ok && path.Dir(folder) == Scratch {
		return s.in(folder).Get(ctx, Ref{Key: Margins + "/" + name, Size: ref.Size})
	}
	return s.in("").Get(ctx, ref)
}

func (s scratch) Put(ctx context.Context, folder string, data []byte) (Ref, error) {
	if folder != Margins {
		return s.in("").Put(ctx, folder, data)
	}
	ref, err := s.in(s.folder).Put(ctx, folder, data)
	ref.Key = path.Join(s.folder, ref.Key)
	return ref, err
}
