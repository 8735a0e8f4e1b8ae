//go:build !linux && !darwin

package catalog

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }
