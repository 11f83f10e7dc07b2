# SPDX-License-Identifier: GPL-2.0
# Reads a guest's console, and prints "TEST<tab>fault<tab>TEXT" for what the kernel should not
# have said while TEST ran, and "TEST<tab>panic" for a panic that went as TEST expected.
# Set running if the console is not complete yet, and killed to why the guest was killed.

function fault(text) {
	if (!(test in faulted))
		print test "\tfault\t" text
	faulted[test]
}

BEGIN {
	test = "boot"
	bad = "WARNING:|BUG:|BUG at|Oops|Internal error|Kernel panic|Unable to handle|UBSAN:|" \
	      "BUG [^ ]+ [(](Not t|T)ainted|" \
	      "KASAN:|ODEBUG:|INFO: (task|rcu|trying|possible)|rcu: INFO:|general protection|" \
	      "Unexpected kernel|Out of memory|page allocation failure|Unhandled (fault|prefetch)|" \
	      "Initramfs unpacking failed|kmemleak: [0-9]+ new|hwbp-vm: fault"
}

{ sub(/\r$/, "") }

sub(/.*hwbp-vm: test /, "") {
	test = $0
	wanted = matched = 0
	next
}

sub(/.*hwbp-vm: expect warning /, "") {
	warning[test] = $0
	next
}

sub(/.*hwbp-vm: expect panic /, "") {
	pattern[wanted++] = $0
	next
}

# QEMU's pseries machine starts with a blank NVRAM.
test == "boot" && /nvram corruption detected/ { next }

/hwbp-vm: finished/ { finished = 1 }

matched < wanted && $0 ~ pattern[matched] { matched++ }

wanted && /Kernel panic/ { panicked = 1 }

panicked { next }

$0 ~ bad {
	if (test in warning && $0 ~ warning[test])
		warned[test]
	else
		fault($0)
}

END {
	if (running)
		exit
	if (panicked && matched == wanted && !(test in faulted))
		print test "\tpanic"
	else if (matched < wanted)
		fault("the console lacks: " pattern[matched])
	else if (wanted && !panicked)
		fault("the kernel did not panic")
	else if (!finished)
		fault(killed ? killed : "the guest stopped before its end")

	for (test in warning)
		if (!(test in warned))
			fault("no kernel warning matched: " warning[test])
}
