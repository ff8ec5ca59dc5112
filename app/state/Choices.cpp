#include "state/Choices.h"

namespace coppice {

Choices openingChoices(const OpenedFile& file, const std::optional<Choices>& kept, const Choices& current) {
  const CutRule& cut = file.provenance ? file.provenance->cut : current.cut;
  Choices choices = kept.value_or(Choices{current.recipe, cut, file.usualPooling, file.usualQueryFiles});
  const GivenOptions& given = file.request.given;
  if (given.metric) choices.recipe.metric = current.recipe.metric;
  if (given.protect) choices.recipe.protect = current.recipe.protect;
  if (given.cut) choices.cut = current.cut;
  if (given.lengthPower) choices.pooling.lengthPower = current.pooling.lengthPower;
  if (given.type) choices.pooling.type = current.pooling.type;
  if (file.request.queryFiles) choices.queryFiles = *file.request.queryFiles;
  // Stored trees are shown as they were made.
  if (file.provenance) choices.recipe = file.provenance->recipe;
  return choices;
}

}  // namespace coppice
