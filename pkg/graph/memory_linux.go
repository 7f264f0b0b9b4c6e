package graph

import "syscall"

// adviseHugePages only gives the kernel a hint, so neither a refusal nor
// including the neighbouring memory can do harm.
func adviseHugePages(address, size uintptr) {
	const page = 2 << 20
	if size >= page/8 {
		start, end := address&^(page-1), (address+size+page-1)&^(page-1)
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE)
	}
}
