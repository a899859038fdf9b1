package replica

import (
	"encoding/binary"
	"io"
	"os"

	"go.etcd.io/bbolt"
)

// The start of a page in bbolt's file, and an element of a branch page, in the machine's byte order.
type (
	pageHeader struct {
		ID           uint64
		Flags, Count uint16
		Overflow     uint32
	}
	branchElement struct {
		KeyPosition, KeySize uint32
		Child                uint64
	}
)

const branchPage, leafPage = 0x01, 0x02

// checkPages makes sure that the file is whole and that the pages of its buckets form trees. If a page
// named itself as its child, bbolt would follow it until memory ran out, as would bbolt's own check.
func checkPages(file *os.File, tx *bbolt.Tx) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() < tx.Size() {
		return damaged("%s is cut short", logFile)
	}
	w := pageWalk{file: file, size: tx.Size(), pageSize: int64(tx.DB().Info().PageSize), seen: map[uint64]bool{}}
	if !w.isTree(uint64(tx.Cursor().Bucket().Root())) {
		return damaged("%s has a page that cannot be read", logFile)
	}
	for _, name := range [][]byte{entryBucket, stableBucket} {
		// A small bucket lies within its parent's page, and has the root 0.
		if bucket := tx.Bucket(name); bucket == nil || bucket.Root() != 0 && !w.isTree(uint64(bucket.Root())) {
			return damaged("%s has a page that cannot be read", logFile)
		}
	}
	return nil
}

type pageWalk struct {
	file           io.ReaderAt
	size, pageSize int64
	seen           map[uint64]bool
}

func (w pageWalk) isTree(id uint64) bool {
	if w.seen[id] || id >= uint64(w.size/w.pageSize) {
		return false
	}
	w.seen[id] = true
	page := io.NewSectionReader(w.file, int64(id)*w.pageSize, w.size)
	var header pageHeader
	if binary.Read(page, binary.NativeEndian, &header) != nil || header.ID != id {
		return false
	}
	if header.Flags != branchPage {
		return header.Flags == leafPage
	}
	elements := make([]branchElement, header.Count)
	if len(elements) == 0 || binary.Read(page, binary.NativeEndian, elements) != nil {
		return false
	}
	for _, element := range elements {
		if !w.isTree(element.Child) {
			return false
		}
	}
	return true
}
