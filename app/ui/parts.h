// The parts that Panels lays out, a file each.
#pragma once

#include "app/ui/command.h"
#include "app/ui/status.h"
#include "app/ui/widgets.h"

namespace kernelscope {

struct Annotations;

/// The demo list, the demo's parameters and what it is, and at the bottom its readouts.
void draw_sidebar(const Status& status, Area area, Commands& commands);
/// One row of label, widget and reset button.
void draw_parameter(const Parameter& parameter, float row_width, Commands& commands);
/// Draws them at the bottom of `bounds`, with a scroll bar if they do not fit. Returns the height that they take.
float draw_readouts(const Readouts& readouts, Area bounds);
void draw_toolbar(const Status& status, bool shows_source, Area area, Commands& commands);
void draw_performance(const Status& status, Area area);

/// Turns the mouse over the view into camera moves, drags of the split, and a demo's own gestures.
void handle_gestures(const Status& status, Area view, Commands& commands);
/// Draws the split's handle and the value of the pixel under the mouse. Zoomed far in, it labels every pixel.
void draw_image_overlay(const Runner& runner, Area view);

// Cards that float over the view.
/// This card stays for as long as the source has that problem.
void draw_problem(const std::string& problem, Area view);
/// Shows the first finding while the source view is closed. A click on the card opens that view.
void draw_findings(const Annotations& annotations, Area view, Commands& commands);
void draw_notice(const Notice& notice, Area view);
void draw_help(const Status& status, Area window);

}  // namespace kernelscope
