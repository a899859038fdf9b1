// This plugin speaks the protocol but learns nothing: it gives every class the same probability.
package main

import (
	"context"

	"github.com/tandem-fs/tandem/learner"
	"github.com/tandem-fs/tandem/learner/plugin"
)

func main() {
	plugin.Serve(plugin.Config{
		Version: "1",
		New:     func(func(any) error) (learner.Learner, error) { return uniform{}, nil },
	})
}

type uniform struct{}

func (uniform) Fit(context.Context, learner.Problem) (learner.Model, error) { return uniform{}, nil }

func (uniform) Load([]byte) (learner.Model, error) { return uniform{}, nil }

func (uniform) MarshalBinary() ([]byte, error) { return []byte("uniform"), nil }

func (uniform) Probabilities(dst []float64, x *learner.Matrix) error {
	for i := range dst {
		dst[i] = float64(x.Rows()) / float64(len(dst))
	}
	return nil
}
