file(GLOB traces CONFIGURE_DEPENDS *.trace)
poolbench_ship(traces ${traces})
