// Package examples holds the example jobs, so that an installed binary can write them out.
package examples

import "embed"

// Jobs has a folder for each job, with its plan, its data and a README.
//
//go:embed anchors digits hdag wine
var Jobs embed.FS
