coppice_add_app_box(jobs coppice_pipeline coppice_widgets)

# The sample is built in. Embeddings gain nothing from compression.
file(GLOB sample CONFIGURE_DEPENDS ${resources}/sample/*.h5 ${resources}/sample/*.tsv)
qt_add_resources(coppice_jobs sample BASE ${resources} PREFIX / OPTIONS --no-compress FILES ${sample})
