#pragma once

#include <QFrame>
#include <QTimer>
#include <cstdint>
#include <functional>

class QLabel;
class QPushButton;

namespace coppice {

/// A strip that says what went wrong, or what was done, without stopping the user as a dialog would.
class Notice : public QFrame {
  Q_OBJECT

public:
  enum class Tone : std::uint8_t { Done, Warning, Failure };

  explicit Notice(QWidget* parent = nullptr);

  /// Shows plain text until it is dismissed or replaced. Good news also goes by itself.
  void say(Tone tone, const QString& text);
  /// A warning about the set on show. Empty text takes it away. It never replaces a failure or an offer.
  void setAside(const QString& text);
  /// A warning with a button, named "remedy", that mends what it warns of.
  void offer(const QString& text, const QString& button, std::function<void()> remedy);
  /// Shows a failure, such as that of an export, that stays until the user dismisses it. Later messages appear below
  /// it.
  void insist(const QString& text);
  /// Removes every message except one from `insist`.
  void clear();
  void setVisible(bool visible) override;
  /// Empty while it is hidden.
  [[nodiscard]] QString text() const;

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  QLabel* text_;
  QPushButton* button_;
  std::function<void()> remedy_;
  QString lasting_;
  QTimer expiry_;
  Tone tone_ = Tone::Done;
  bool showsAside_ = false;
};

}  // namespace coppice
