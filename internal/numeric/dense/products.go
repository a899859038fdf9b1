package dense

import (
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/sys/spill"
)

// A tile is as many dot products as the vector registers hold the partial sums of.
const tileHeight, tileWidth = 2, 3

// Products sets each dst[i][j] to the very bits of Dot(xs[i], ys[j]), in less time than Dots. A shorter dst[i] stands
// for the first ys, so dst may be a triangle. Each y is fetched from memory once, so the xs should fit the cache.
// The vectors lie in a space, which may be nil.
func Products(space *spill.Space, dst, xs, ys [][]float64) {
	// A tile reads five vectors at once, which is more than a space allows of long ones.
	tiled := numeric.AVX2 && space == nil && len(xs) > 0 && len(xs[0]) >= lanes
	for j := 0; j < len(ys); j += tileWidth {
		for i := 0; i < len(xs); {
			if tiled && i+tileHeight <= len(xs) && min(len(dst[i]), len(dst[i+1])) >= j+tileWidth {
				productsOfTile(dst[i][j:], dst[i+1][j:], xs[i:], ys[j:])
				i += tileHeight
				continue
			}
			if end := min(j+tileWidth, len(dst[i])); j < end {
				DotsIn(space, dst[i][j:end], xs[i], ys[j:end])
			}
			i++
		}
	}
}

func productsOfTile(upper, lower []float64, xs, ys [][]float64) {
	length := len(xs[0])
	whole := length &^ (lanes - 1)
	starts := [tileHeight + tileWidth]*float64{
		&xs[0][0], &xs[1][:length][0], &ys[0][:length][0], &ys[1][:length][0], &ys[2][:length][0],
	}
	var sums [tileHeight * tileWidth]float64
	dotTileAVX2(&sums, &starts, whole)
	for j, y := range ys[:tileWidth] {
		upper[j] = addProducts(sums[j], xs[0][whole:], y[whole:])
		lower[j] = addProducts(sums[tileWidth+j], xs[1][whole:length], y[whole:])
	}
}
