coppice_add_app_box(jobs coppice_pipeline coppice_widgets)
coppice_build_in(coppice_jobs sample sample/*.h5 sample/*.tsv)
