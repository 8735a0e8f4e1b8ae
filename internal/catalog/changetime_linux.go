package catalog

import (
	"io/fs"
	"syscall"
)

// changeTime moves on every write, even one that restores the modification time, as `cp -p` does.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
