// Package layers tests which package may import which, and what the public packages may export. It has no code.
package layers
