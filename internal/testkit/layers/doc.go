// Package layers holds the test of which package may import which. It has no code.
package layers
