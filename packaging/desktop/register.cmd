@echo off
rem Adds this bundle to the current user's Start menu and gives it the .fourfold file type. --remove undoes that.
setlocal
for %%F in ("%~dp0..\fourfold-window.exe") do set "PROGRAM=%%~fF"
set "CLASSES=HKCU\Software\Classes"
set "SHORTCUT=%APPDATA%\Microsoft\Windows\Start Menu\Programs\fourfold.lnk"
if "%~1"=="--remove" goto remove

reg add "%CLASSES%\.fourfold" /ve /d fourfold.review /f >nul || exit /b 1
reg add "%CLASSES%\fourfold.review" /ve /d "fourfold review" /f >nul
reg add "%CLASSES%\fourfold.review\DefaultIcon" /ve /d "%PROGRAM%,0" /f >nul
reg add "%CLASSES%\fourfold.review\shell\open\command" /ve /d "\"%PROGRAM%\" \"%%1\"" /f >nul
powershell -NoProfile -Command "$s = (New-Object -ComObject WScript.Shell).CreateShortcut($env:SHORTCUT); $s.TargetPath = $env:PROGRAM; $s.Save()"
echo fourfold is in the Start menu, and opens .fourfold files.
exit /b 0

:remove
reg delete "%CLASSES%\.fourfold" /f >nul 2>&1
reg delete "%CLASSES%\fourfold.review" /f >nul 2>&1
del "%SHORTCUT%" 2>nul
echo fourfold is no longer in the Start menu.
