package coordinator

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"path"

	"connectrpc.com/connect"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/storage"
)

func (s jobService) Upload(
	ctx context.Context, stream *connect.ClientStream[api.UploadRequest],
) (*api.UploadResponse, error) {
	l, err := s.leading()
	if err != nil {
		return nil, err
	}
	if !stream.Receive() {
		return nil, cmp.Or(stream.Err(), invalid(errors.New("the upload is empty")))
	}
	id, ref := stream.Msg().GetJob(), stream.Msg().GetObject().Ref()
	if err := cmp.Or(checkJobID(id), checkUpload(ref)); err != nil {
		return nil, err
	}
	if j := l.job(id); j != nil && !j.Live() {
		return nil, takenID(id, "has been deleted")
	}
	source := &upload{stream: stream, ref: ref, chunk: stream.Msg().GetChunk(), sum: sha256.New()}
	err = s.Store.Put(ctx, blob.Key(id, ref), source, ref.Size)
	return &api.UploadResponse{}, cmp.Or(source.fault, outage(err))
}

// An upload reads an object from a stream. It fails instead of ending if the bytes are not
// what the object's name says, and a store keeps nothing of a Put that fails.
type upload struct {
	stream *connect.ClientStream[api.UploadRequest]
	ref    blob.Ref
	chunk  []byte
	sum    hash.Hash
	size   int64
	// fault is the caller's, not the store's.
	fault error
}

func (u *upload) Read(p []byte) (int, error) {
	for len(u.chunk) == 0 && u.stream.Receive() {
		u.chunk = u.stream.Msg().GetChunk()
	}
	n := copy(p, u.chunk)
	u.sum.Write(p[:n])
	ended := len(u.chunk) == 0
	u.chunk = u.chunk[n:]
	u.size += int64(n)
	switch {
	case ended && u.stream.Err() != nil:
		u.fault = u.stream.Err()
	case u.size > u.ref.Size, ended && !u.matches():
		u.fault = invalid(fmt.Errorf("the bytes sent for %s do not have its size and checksum", u.ref.Key))
	case ended:
		return 0, io.EOF
	}
	return n, u.fault
}

// matches reports whether the bytes so far are the whole object.
func (u *upload) matches() bool {
	return u.size == u.ref.Size && hex.EncodeToString(u.sum.Sum(nil)) == path.Base(u.ref.Key)
}

func (s jobService) Download(
	ctx context.Context, request *api.DownloadRequest, stream *connect.ServerStream[api.DownloadResponse],
) error {
	l, err := s.leading()
	if err != nil {
		return err
	}
	id, ref := request.GetJob(), request.GetObject().Ref()
	if !l.job(id).Live() {
		return unknownJob(id)
	}
	if !ref.Valid() {
		return invalid(fmt.Errorf("invalid object name %.80q", ref.Key))
	}
	body, err := s.Store.Get(ctx, blob.Key(id, ref))
	if errors.Is(err, storage.ErrNotFound) {
		return connect.NewError(connect.CodeDataLoss, fmt.Errorf("%w: %w", blob.ErrLost, err))
	}
	if err != nil {
		return outage(err)
	}
	defer body.Close()
	_, err = io.CopyBuffer(download{stream}, struct{ io.Reader }{body}, make([]byte, api.ChunkBytes))
	return outage(err)
}

type download struct {
	stream *connect.ServerStream[api.DownloadResponse]
}

func (d download) Write(chunk []byte) (int, error) {
	return len(chunk), d.stream.Send(&api.DownloadResponse{Chunk: chunk})
}
