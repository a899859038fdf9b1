package api

import (
	"github.com/tandem-fs/tandem/internal/data/blob"
)

// NewObject returns a ref as a message.
func NewObject(ref blob.Ref) *Object { return &Object{Key: ref.Key, Size: ref.Size} }

// Ref returns the ref in a message.
func (o *Object) Ref() blob.Ref { return blob.Ref{Key: o.GetKey(), Size: o.GetSize()} }
