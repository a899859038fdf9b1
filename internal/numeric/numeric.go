// Package numeric is what numeric code shares: elementary functions, vector kernels and random
// numbers that give the same bits on every processor, reusable buffers, and the storage of vectors.
//
// Go may fuse x*y + z on arm64 unless a conversion rounds the product, and math.Exp and
// math.Log differ between processors. So products here are either wrapped in float64()
// or fused on purpose with math.FMA, and each assembly kernel rounds as its Go twin does.
package numeric
