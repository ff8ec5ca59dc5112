coppice_add_tests(widgets coppice_widgets Qt6::Svg)
