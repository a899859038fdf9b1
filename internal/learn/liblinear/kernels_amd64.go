//go:build !noasm

package liblinear

import (
	"github.com/tandem-fs/tandem/internal/learn/condensed"
)

//go:noescape
func dualPassAVX2(d *dual, rows *condensed.Lines, labels []int32) (maxSlope float64)

//go:noescape
func primalPassAVX2(p *primal, labels []int32, costs []float64) (kept int)

//go:noescape
func primalExtrapolateAVX2(p *primal, labels []int32, costs []float64)
